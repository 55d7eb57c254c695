import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('guidelines', '0001_initial'),
        ('vocabularies', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('first', models.TextField()),
                ('second', models.TextField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='ruling_batches', to='corpus.project')),
            ],
        ),
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('mention', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='corpus.mention')),
            ],
        ),
        migrations.CreateModel(
            name='OpenFlag',
            fields=[
                ('mention', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='open_flag', serialize=False, to='corpus.mention')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='open_flags', to='corpus.project')),
            ],
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reason', models.JSONField()),
                ('proposals', models.JSONField(default=list)),
                ('newest_ruling', models.PositiveBigIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('mention', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='corpus.mention')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='corpus.project')),
            ],
        ),
        migrations.CreateModel(
            name='Ruling',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('answers', models.JSONField(default=list)),
                ('nil_reason', models.CharField(blank=True, max_length=20)),
                ('rounds', models.JSONField(default=list)),
                ('imported_as', models.CharField(blank=True, choices=[('agreed', 'Agreed'), ('ruled', 'Ruled'), ('disputed', 'Disputed'), ('single', 'Single answer'), ('incomplete', 'Incomplete')], max_length=20)),
                ('reason', models.TextField(blank=True)),
                ('guideline_version', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('batch', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='rulings', to='adjudication.batch')),
                ('edition', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='vocabularies.edition')),
                ('mention', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rulings', to='corpus.mention')),
                ('rule', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='guidelines.rule')),
                ('undoes', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='undone_by', to='adjudication.ruling')),
            ],
        ),
        migrations.CreateModel(
            name='Standing',
            fields=[
                ('mention', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='standing', serialize=False, to='corpus.mention')),
                ('status', models.CharField(choices=[('agreed', 'Agreed'), ('ruled', 'Ruled'), ('disputed', 'Disputed'), ('single', 'Single answer'), ('incomplete', 'Incomplete')], max_length=20)),
                ('answers', models.TextField(blank=True)),
                ('nil_reason', models.CharField(blank=True, max_length=20)),
                ('sides', models.TextField(blank=True)),
                ('form', models.BigIntegerField(default=0)),
                ('lot', models.PositiveIntegerField(default=0)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='standings', to='corpus.project')),
                ('ruling', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='adjudication.ruling')),
            ],
            options={
                'indexes': [models.Index(fields=['project', 'status', 'lot', 'mention'], name='standing_by_status'), models.Index(fields=['project', 'form', 'answers', 'status', 'mention'], name='standing_by_form')],
            },
        ),
    ]
