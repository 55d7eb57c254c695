import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('vocabularies', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Proposal',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='proposal', serialize=False, to='corpus.document')),
            ],
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='corpus.project')),
                ('computed_at', models.DateTimeField(null=True)),
                ('gold_changed_at', models.DateTimeField(null=True)),
                ('content', models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name='Suggestion',
            fields=[
                ('mention', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='suggestion', serialize=False, to='corpus.mention')),
                ('version', models.PositiveIntegerField(default=0)),
                ('candidates', models.JSONField()),
                ('nil', models.FloatField(null=True)),
                ('parts', models.JSONField(default=list)),
                ('edition', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='vocabularies.edition')),
            ],
        ),
        migrations.CreateModel(
            name='TrainedModel',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='corpus.project')),
                ('version', models.PositiveIntegerField()),
                ('fingerprint', models.CharField(max_length=64)),
                ('trained_at', models.DateTimeField()),
                ('fit_seconds', models.FloatField()),
                ('sweep_version', models.PositiveIntegerField()),
                ('sweep_size', models.PositiveIntegerField()),
                ('syllabus', models.JSONField()),
                ('edition', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='vocabularies.edition')),
            ],
        ),
        migrations.CreateModel(
            name='Weights',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fold', models.PositiveSmallIntegerField(null=True)),
                ('data', models.BinaryField()),
                ('model', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='weights', to='suggestions.trainedmodel')),
            ],
        ),
    ]
